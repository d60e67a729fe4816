summary: y1*y2 from its even square root, and the square of y1 + y2, or of v1 if that is zero
inputs:
  P: [u1, u0, v1, v0, degree]
  remainder: [h, l]
  root: [r]
  first: bit
outputs:
  square: [s]
  norm: [n]
  balanced: bit
ops:
  n: select(first, -r, r)
  trace_squared: 2*(l + n) - h*u1
  balanced: iszero(trace_squared)
  s: select(equal(degree, 2), select(balanced, -4*n/(u1^2 - 4*u0), trace_squared), r^2)
