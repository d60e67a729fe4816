summary: A divisor from plain integers, and whether it is on the curve
# A divisor is (u1, u0, v1, v0, degree). Coordinates that its degree does not use are 0.
inputs:
  given: {plain: [a1, a0, b1, b0, degree]}
outputs:
  P: [u1, u0, v1, v0, n]
  ok: bit
uses: {remainder: divisor/f-mod-u}
ops:
  full: equal(degree, 2)
  empty: iszero(degree)
  n: select(full, 2, select(empty, 0, 1))
  u1: select(full, a1, 0)
  u0: select(empty, 0, a0)
  v1: select(full, b1, 0)
  v0: select(empty, 0, b0)
  # In degree 1, f(-u0) is l - h*u0 for the remainder modulo x^2 + u0*x.
  h, l: remainder(select(full, u1, u0), select(full, u0, 0))
  slope_fits: equal(v1*(2*v0 - v1*u1), select(full, h, 0))
  constant_fits: equal(v0^2 - u0*(v1^2 - select(full, 0, h)), l)
  ok: or(empty, and(slope_fits, constant_fits))
