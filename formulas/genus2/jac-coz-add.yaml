summary: Addition of two elements with the same denominators, which also rescales P
source: Hisil and Costello, Jacobian Coordinates on Genus 2 Curves, Asiacrypt 2014
published: 25M + 3S
inputs:
  P: [A1, A0, B1, B0, Za, Wa, WWa]
  Q: [C1, C0, D1, D0]
outputs:
  S: [U1, U0, V1, V0, Z, W, WW]
  Ps: [A1s, A0s, B1s, B0s]
computes:
  curve: genus2
  inputs: {P: jacobian, Q: jacobian-shared}
  outputs: {S: jacobian P + Q, Ps: jacobian-shared P}
fails: exactly when R or N1 is 0; then Z*W = 0, and later steps keep it 0
ops:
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
