summary: Mixed addition in homogeneous coordinates
source: Costello and Lauter, Group Law Computations on Jacobians of Hyperelliptic Curves, SAC 2011
published: 37M + 5S + 29a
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
  sa: A1^2
  sc: C1^2
  m: sa - sc - E0*Za
  n: A1*A0 - C1*C0
  R: E0*m - E1*n
  N1: G0*E1 - G1*E0
  NL: G0*m - G1*n
  K: N1*Za
  KK: K^2
  KN: K*N1
  RK: R*K
  RR: R^2
  T: NL*K
  su: A1 + C1
  X1: 2*T - RR - KN*su
  X0: NL^2*Za - RK*(B1 + D1) - ((X1 - RR)*su + KN*(sa + sc))/2
  A1s: A1*KN
  A0s: A0*KK
  F: T - A1s
  H: X1 - T
  J: KK*RK
  U1: X1*RK*Za
  U0: X0*RK
  V1: (X1*H + A1s*F + (A0s - X0)*KN)*Za - B1*J
  V0: X0*H + A0s*F - B0*J
  Z: J*Za
