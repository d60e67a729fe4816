summary: The sum of any two divisors, with no exceptional case
source: Cantor, Computing in the Jacobian of a Hyperelliptic Curve, 1987
# A divisor is (u1, u0, v1, v0, degree). Coordinates that its degree does not use are 0.
inputs:
  P: [p1, p0, q1, q0, pn]
  Q: [r1, r0, s1, s0, rn]
outputs:
  S: [U1, U0, V1, V0, degree]
constants: [f1, f2, f3]
uses: {from_slope: divisor/from-slope, add_point: divisor/add-point}
ops:
  # If only one has degree 2, it is (a, b).
  a1, a0, b1, b0, an, c1, c0, d1, d0, cn: swap(equal(rn, 2), P, Q)
  full: equal(cn, 2)
  e1: a1 - c1
  e0: a0 - c0
  g1: b1 - d1
  g0: b0 - d0
  same_u: and(iszero(e1), iszero(e0))
  same: and(same_u, and(iszero(g1), iszero(g0)))
  opposite: and(and(full, same_u), and(iszero(b1 + d1), iszero(b0 + d0)))
  # The slope is -G/E modulo c: a chord's, or for P = Q a tangent's.
  q: a1^2 + f3 - 2*a0
  E1: select(same, 2*b1, e1)
  E0: select(same, 2*b0, e0)
  G1: select(same, -q - 2*a1^2, g1)
  G0: select(same, b1^2 - f2 - a1*(2*a0 - q), g0)
  m: c1*E1 - E0
  n: c0*E1
  R: E0*m - E1*n
  N1: G0*E1 - G1*E0
  N0: G0*m - G1*n
  usual: and(full, not(iszero(R)))
  N: select(iszero(N1), 1, N1)
  # If R = 0 then c has a root in the field, so its two points can be added one by one.
  differs: and(same_u, not(same))
  i: 1/select(usual, R*N, select(differs, g1, E1))
  t1, t0, w1, w0, tn: from_slope(a1, a0, b1, b0, c1, d1, -N1*(i*N), -N0*(i*N), i*R^2)
  x: -select(full, i*select(differs, g0, E0), c0)
  z: -c1 - x
  h1, h0, k1, k0, hn: add_point(a1, a0, b1, b0, an, x, d1*x + d0)
  l1, l0, o1, o0, ln: add_point(h1, h0, k1, k0, hn, z, d1*z + d0)
  none: iszero(cn)
  U1: select(usual, t1, select(opposite, 0, select(full, l1, select(none, a1, h1))))
  U0: select(usual, t0, select(opposite, 0, select(full, l0, select(none, a0, h0))))
  V1: select(usual, w1, select(opposite, 0, select(full, o1, select(none, b1, k1))))
  V0: select(usual, w0, select(opposite, 0, select(full, o0, select(none, b0, k0))))
  degree: select(usual, tn, select(opposite, 0, select(full, ln, select(none, an, hn))))
