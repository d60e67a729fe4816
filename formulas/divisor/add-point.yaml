summary: Any divisor plus a point of the curve, in every case
source: Cantor, Computing in the Jacobian of a Hyperelliptic Curve, 1987
# A divisor is (u1, u0, v1, v0, degree). Coordinates that its degree does not use are 0.
inputs:
  P: [a1, a0, b1, b0, n]
  point: [x, y]
outputs:
  S: [U1, U0, V1, V0, degree]
constants: [f1, f2, f3]
ops:
  full: equal(n, 2)
  empty: iszero(n)
  xx: x^2
  a_at_x: a0 + select(full, xx + a1*x, x)
  b_at_x: b1*x + b0
  meets: iszero(a_at_x)
  cancels: and(meets, iszero(b_at_x + y))
  # b + s*a passes through the point, or touches the curve there. (f - b^2)/a = x^3 - a1*x^2 + ...
  k1: f3 - a0 + a1^2
  k0: f2 - b1^2 + a1*(a0 - k1)
  tangent: select(full, (xx - a1*x + k1)*x + k0, (5*xx + 3*f3)*xx + 2*f2*x + f1)
  s: select(meets, tangent, y - b_at_x)/select(meets, 2*y, a_at_x)
  ss: s^2
  # Three points reduce to two; two points stay as they are.
  r1: x - a1 - ss
  r0: k1 - 2*s*b1 - ss*a1 + x*r1
  u1: select(full, r1, a0 - x)
  u0: select(full, r0, -a0*x)
  v1: select(full, s*(r1 - a1) - b1, s)
  v0: select(full, s*(r0 - a0) - b0, y - s*x)
  # Otherwise one point is left, or none.
  fewer: or(empty, cancels)
  other: -a1 - x
  U1: select(fewer, 0, u1)
  U0: select(empty, -x, select(cancels, select(full, -other, 0), u0))
  V1: select(fewer, 0, v1)
  V0: select(empty, y, select(cancels, select(full, b1*other + b0, 0), v0))
  degree: select(empty, 1, select(cancels, n - 1, 2))
