summary: The two bits that, with u, determine v
# For the divisor's points, norm is y1*y2 and trace is y1 + y2.
inputs:
  P: [u1, u0, v1, v0, degree]
outputs:
  first: bit
  second: bit
ops:
  full: equal(degree, 2)
  norm: v0*(v0 - v1*u1) + v1^2*u0
  trace: 2*v0 - v1*u1
  first: and(full, isodd(norm))
  second: isodd(select(full, select(iszero(trace), v1, trace), v0))
