summary: The last addition of a chain, to an affine divisor that may have any degree
# A divisor is (u1, u0, v1, v0, degree). Coordinates that its degree does not use are 0.
inputs:
  P: [A1, A0, B1, B0, Za, Wa, WWa]
  Q: [c1, c0, d1, d0]
outputs:
  S: [U1, U0, V1, V0, degree]
  ok: bit
uses: {share: genus2/jac-share, from_slope: divisor/from-slope}
fails: when Za*Wa = 0, or P and Q share an x-coordinate and are not opposite; then ok = 0
ops:
  C1, C0, D1, D0: share(P, Q)
  E1: A1 - C1
  E0: A0 - C0
  G1: B1 - D1
  G0: B0 - D0
  m: C1*E1 - E0
  n: C0*E1
  R: E0*m - E1*n
  N1: G0*E1 - G1*E0
  N0: G0*m - G1*n
  # One inversion gives P's affine form, the slope and its reciprocal.
  N: select(iszero(N1), 1, N1)
  zw: Za*Wa
  whole: R*zw
  i: 1/(whole*N)
  over_whole: i*N
  over_zw: over_whole*R
  i2: (over_zw*Wa)^2
  i3: i2*over_zw
  s1: -N1*Za^2*over_whole
  s0: -N0*over_whole
  u1, u0, v1, v0, k: from_slope(A1*i2, A0*i2^2, B1*i3, B0*i2*i3, c1, d1, s1, s0, whole^2*i*i2)
  opposite: and(and(iszero(E1), iszero(E0)), and(iszero(B1 + D1), iszero(B0 + D0)))
  ok: and(not(iszero(zw)), or(opposite, not(iszero(R))))
  U1: select(opposite, 0, u1)
  U0: select(opposite, 0, u0)
  V1: select(opposite, 0, v1)
  V0: select(opposite, 0, v0)
  degree: select(opposite, 0, k)
