summary: Mixed addition in homogeneous coordinates, from the affine equations of Hisil and Costello
source: Hisil and Costello, Jacobian Coordinates on Genus 2 Curves, Asiacrypt 2014
inputs:
  P: [A1, A0, B1, B0, Za]
  Q: [c1, c0, d1, d0]
outputs:
  S: [U1, U0, V1, V0, Z]
computes:
  curve: genus2
  inputs: {P: homogeneous, Q: affine}
  outputs: {S: homogeneous P + Q}
fails: exactly when R or N1 is 0; then Z = 0, and later steps keep it 0
ops:
  C1: c1*Za
  C0: c0*Za
  D1: d1*Za
  D0: d0*Za
  E1: A1 - C1
  E0: A0 - C0
  G1: B1 - D1
  G0: B0 - D0
  m: c1*E1 - E0
  n: c0*E1
  R: E0*m - E1*n
  N1: G0*E1 - G1*E0
  N0: G0*m - G1*n
  L: N1^2*Za
  RR: R^2
  RN: R*N1
  Na: N0*Za
  Nc: Na + E1*N1
  T: Nc*N1
  H: Na*N1 - RR*Za
  X1: T + H
  X0: N0*Nc + (A1 + C1)*RR - (B1 + D1)*RN
  P1: c1*L - X1
  P0: c0*L - X0
  J: RN*Za
  Z: L*J
  U1: X1*J
  U0: X0*J
  V1: P0*L - P1*H - d1*Z
  V0: T*P0 - P1*X0 - d0*Z
