summary: Affine Q over the denominators of P, ready for jac-coz-add
inputs:
  P: [A1, A0, B1, B0, Za, Wa, WWa]
  Q: [c1, c0, d1, d0]
outputs:
  S: [C1, C0, D1, D0]
ops:
  z2: Za^2
  z4: z2^2
  zw: Za*Wa
  C1: c1*z2
  C0: c0*z4
  D1: d1*z2*zw
  D0: d0*z4*zw
