summary: As jac-finish, from homogeneous coordinates
inputs:
  P: [A1, A0, B1, B0, Za]
  Q: [c1, c0, d1, d0]
outputs:
  S: [U1, U0, V1, V0, degree]
  ok: bit
uses: {finish: genus2/jac-finish}
fails: when Za = 0, or P and Q share an x-coordinate and are not opposite; then ok = 0
ops:
  z2: Za^2
  U1, U0, V1, V0, degree, ok: finish(A1*Za, A0*Za*z2, B1*z2, B0*z2^2, Za, 1, 1, Q)
