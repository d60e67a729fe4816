summary: The square of y1*y2, from u alone; in degree 1, the square of y
inputs:
  P: [u1, u0, v1, v0, degree]
outputs:
  square: [s]
  remainder: [h, l]
uses: {reduce: divisor/f-mod-u}
ops:
  full: equal(degree, 2)
  h, l: reduce(select(full, u1, u0), select(full, u0, 0))
  s: select(full, l*(l - h*u1) + h^2*u0, l - h*u0)
