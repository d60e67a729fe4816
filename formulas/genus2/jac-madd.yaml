summary: Mixed addition in Jacobian coordinates
source: Hisil and Costello, Jacobian Coordinates on Genus 2 Curves, Asiacrypt 2014
published: 32M + 5S
inputs:
  P: [A1, A0, B1, B0, Za, Wa, WWa]
  Q: [c1, c0, d1, d0]
outputs:
  S: [U1, U0, V1, V0, Z, W, WW]
computes:
  curve: genus2
  inputs: {P: jacobian, Q: affine}
  outputs: {S: jacobian P + Q}
fails: exactly when R or N1 is 0; then Z*W = 0, and later steps keep it 0
ops:
  z2: Za^2
  z4: z2^2
  zw: Za*Wa
  C1: c1*z2
  C0: c0*z4
  D1: d1*z2*zw
  D0: d0*z4*zw
  E1: A1 - C1
  E0: A0 - C0
  G1: B1 - D1
  G0: B0 - D0
  m: C1*E1 - E0
  n: C0*E1
  R: E0*m - E1*n
  N1: G0*E1 - G1*E0
  N0: G0*m - G1*n
  k2: N1^2
  j3: k2*N1*R
  Z: Za*N1
  W: Wa*R
  WW: W^2
  A1s: A1*k2
  A0s: A0*k2^2
  B1s: B1*j3
  B0s: B0*k2*j3
  C1s: C1*k2
  T: N0*N1
  Tc: T + A1s - C1s
  H: Tc - WW
  U1: T + H
  U0: T*Tc + (A1s + C1s)*WW - B1s - D1*j3
  P1: A1s - U1
  P0: A0s - U0
  V1: P0 - P1*H - B1s
  V0: T*P0 - P1*U0 - B0s
