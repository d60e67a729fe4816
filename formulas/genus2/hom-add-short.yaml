summary: Addition in homogeneous coordinates, from the affine equations of Hisil and Costello
source: Hisil and Costello, Jacobian Coordinates on Genus 2 Curves, Asiacrypt 2014
inputs:
  P: [A1, A0, B1, B0, Za]
  Q: [C1, C0, D1, D0, Zc]
outputs:
  S: [U1, U0, V1, V0, Z]
computes:
  curve: genus2
  inputs: {P: homogeneous, Q: homogeneous}
  outputs: {S: homogeneous P + Q}
fails: exactly when R or N1 is 0; then Z = 0, and later steps keep it 0
ops:
  Zx: Za*Zc
  A1x: A1*Zc
  A0x: A0*Zc
  B1x: B1*Zc
  B0x: B0*Zc
  C1x: C1*Za
  C0x: C0*Za
  D1x: D1*Za
  D0x: D0*Za
  E1: A1x - C1x
  E0: A0x - C0x
  G1: B1x - D1x
  G0: B0x - D0x
  m: C1*E1 - E0*Zc
  n: C0*E1
  R: E0*m - E1*n
  N1: (G0*E1 - G1*E0)*Zc
  N0: G0*m - G1*n
  NN: N1^2
  L: NN*Zx
  RR: R^2
  RN: R*N1
  Na: N0*Zx
  Nc: Na + E1*N1
  T: Nc*N1
  H: Na*N1 - RR*Zx
  X1: T + H
  X0: N0*Nc + (A1x + C1x)*RR - (B1x + D1x)*RN
  P1: C1x*NN - X1
  P0: C0x*NN - X0
  J: RN*Zx
  Y: L*RN
  Z: L*J
  U1: X1*J
  U0: X0*J
  V1: P0*L - P1*H - D1x*Y
  V0: T*P0 - P1*X0 - D0x*Y
