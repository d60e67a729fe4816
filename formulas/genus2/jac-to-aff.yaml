summary: Jacobian to affine coordinates
source: Hisil and Costello, Jacobian Coordinates on Genus 2 Curves, Asiacrypt 2014
inputs:
  P: [A1, A0, B1, B0, Za, Wa, WWa]
outputs:
  S: [u1, u0, v1, v0]
computes:
  curve: genus2
  inputs: {P: jacobian}
  outputs: {S: affine P}
fails: when Za*Wa = 0
ops:
  i: 1/(Za*Wa)
  i2: (i*Wa)^2
  i3: i*i2
  u1: A1*i2
  u0: A0*i2^2
  v1: B1*i3
  v0: B0*i2*i3
