summary: Doubling in Jacobian coordinates when f2 = f3 = 0
source: Hisil and Costello, Jacobian Coordinates on Genus 2 Curves, Asiacrypt 2014
published: 25M + 6S
inputs:
  P: [A1, A0, B1, B0, Za, Wa, WWa]
outputs:
  S: [U1, U0, V1, V0, Z, W, WW]
computes:
  curve: genus2
  given: {f2: 0, f3: 0}
  inputs: {P: jacobian}
  outputs: {S: jacobian 2*P}
fails: exactly when R or N1 is 0; then Z*W = 0, and later steps keep it 0
ops:
  sq: A1^2
  tw: 2*A0
  q: sq - tw
  K1: (q + 2*sq)*WWa
  K0: A1*(tw - q)*WWa - B1^2
  m: A1*B1 - B0
  n: A0*B1
  R: 2*(B0*m - B1*n)
  N1: K1*B0 - K0*B1
  N0: K1*n - K0*m
  k2: N1^2
  j3: k2*N1*R
  Z: Za*N1
  W: Wa*R
  WW: W^2
  A1s: A1*k2
  A0s: A0*k2^2
  B1s: B1*j3
  B0s: B0*k2*j3
  T: N0*N1
  H: T - WW
  U1: T + H
  U0: T^2 + 2*(A1s*WW - B1s)
  P1: A1s - U1
  P0: A0s - U0
  V1: P0 - P1*H - B1s
  V0: T*P0 - P1*U0 - B0s
