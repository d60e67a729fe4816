summary: The FKT endomorphism applied twice, (x, y) -> (-x, zeta^2*y), for 2-dimensional GLV
source: Bos, Costello, Hisil and Lauter, Fast Cryptography in Genus 2, Eurocrypt 2013
inputs:
  P: [u1, u0, v1, v0]
outputs:
  R: [U1, u0, V1, V0]
constants: [zeta]
computes:
  curve: fkt
  inputs: {P: affine}
  outputs: {R: affine phi(phi(P))}
ops:
  U1: -u1
  V1: zeta^6*v1
  V0: zeta^2*v0
