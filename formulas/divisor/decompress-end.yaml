summary: v from y1*y2 and y1 + y2, since v^2 + y1*y2 = (y1 + y2)*v modulo u
inputs:
  P: [u1, u0, v1, v0, degree]
  remainder: [h, l]
  norm: [n]
  root: [r]
  second: bit
  balanced: bit
outputs:
  R: [u1, u0, V1, V0, degree]
ops:
  full: equal(degree, 2)
  t: select(second, -r, r)
  i: 1/t
  V1: select(full, select(balanced, t, h*i), 0)
  V0: select(full, select(balanced, t*u1/2, (l + n)*i), select(iszero(degree), 0, t))
