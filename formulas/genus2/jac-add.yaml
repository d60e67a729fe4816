summary: Addition in Jacobian coordinates
source: Hisil and Costello, Jacobian Coordinates on Genus 2 Curves, Asiacrypt 2014
published: 41M + 7S
inputs:
  P: [A1, A0, B1, B0, Za, Wa, WWa]
  Q: [C1, C0, D1, D0, Zc, Wc, WWc]
outputs:
  S: [U1, U0, V1, V0, Z, W, WW]
computes:
  curve: genus2
  inputs: {P: jacobian, Q: jacobian}
  outputs: {S: jacobian P + Q}
fails: exactly when R or N1 is 0; then Z*W = 0, and later steps keep it 0
ops:
  za2: Za^2
  za4: za2^2
  zwa: Za*Wa
  zc2: Zc^2
  zc4: zc2^2
  zwc: Zc*Wc
  A1x: A1*zc2
  A0x: A0*zc4
  B1x: B1*zc2*zwc
  B0x: B0*zc4*zwc
  C1x: C1*za2
  C0x: C0*za4
  D1x: D1*za2*zwa
  D0x: D0*za4*zwa
  E1: A1x - C1x
  E0: A0x - C0x
  G1: B1x - D1x
  G0: B0x - D0x
  m: C1x*E1 - E0
  n: C0x*E1
  R: E0*m - E1*n
  N1: G0*E1 - G1*E0
  N0: G0*m - G1*n
  k2: N1^2
  j3: k2*N1*R
  Z: Za*Zc*N1
  W: Wa*Wc*R
  WW: W^2
  A1s: A1x*k2
  A0s: A0x*k2^2
  B1s: B1x*j3
  B0s: B0x*k2*j3
  C1s: C1x*k2
  T: N0*N1
  Tc: T + A1s - C1s
  H: Tc - WW
  U1: T + H
  U0: T*Tc + (A1s + C1s)*WW - B1s - D1x*j3
  P1: A1s - U1
  P0: A0s - U0
  V1: P0 - P1*H - B1s
  V0: T*P0 - P1*U0 - B0s
