summary: Doubling and mixed addition together, as P + (P + Q)
source: Hisil and Costello, Jacobian Coordinates on Genus 2 Curves, Asiacrypt 2014
published: 57M + 8S
inputs:
  P: [A1, A0, B1, B0, Za, Wa, WWa]
  Q: [c1, c0, d1, d0]
outputs:
  S: [U1, U0, V1, V0, Z, W, WW]
computes:
  curve: genus2
  inputs: {P: jacobian, Q: affine}
  outputs: {S: jacobian 2*P + Q}
fails: exactly when R or N1 or Rb or N1b is 0; then Z*W = 0, and later steps keep it 0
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
  Zm: Za*N1
  Wm: Wa*R
  WWm: Wm^2
  A1s: A1*k2
  A0s: A0*k2^2
  B1s: B1*j3
  B0s: B0*k2*j3
  C1s: C1*k2
  T: N0*N1
  Tc: T + A1s - C1s
  H: Tc - WWm
  X1: T + H
  X0: T*Tc + (A1s + C1s)*WWm - B1s - D1*j3
  P1: A1s - X1
  P0: A0s - X0
  Y1: P0 - P1*H - B1s
  Y0: T*P0 - P1*X0 - B0s
  G1b: B1s - Y1
  G0b: B0s - Y0
  mb: X1*P1 - P0
  nb: X0*P1
  Rb: P0*mb - P1*nb
  N1b: G0b*P1 - G1b*P0
  N0b: G0b*mb - G1b*nb
  k2b: N1b^2
  j3b: k2b*N1b*Rb
  Z: Zm*N1b
  W: Wm*Rb
  WW: W^2
  A1t: A1s*k2b
  A0t: A0s*k2b^2
  B1t: B1s*j3b
  B0t: B0s*k2b*j3b
  X1t: X1*k2b
  Tb: N0b*N1b
  Tcb: Tb + A1t - X1t
  Hb: Tcb - WW
  U1: Tb + Hb
  U0: Tb*Tcb + (A1t + X1t)*WW - B1t - Y1*j3b
  P1b: A1t - U1
  P0b: A0t - U0
  V1: P0b - P1b*Hb - B1t
  V0: Tb*P0b - P1b*U0 - B0t
