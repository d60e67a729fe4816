summary: The FKT endomorphism (x, y) -> (zeta^2*x, zeta*y) on y^2 = x^5 + a*x, where zeta^4 = -1
source: Bos, Costello, Hisil and Lauter, Fast Cryptography in Genus 2, Eurocrypt 2013
inputs:
  P: [u1, u0, v1, v0]
outputs:
  R: [U1, U0, V1, V0]
constants: [zeta]
computes:
  curve: fkt
  inputs: {P: affine}
  outputs: {R: affine phi(P)}
ops:
  U1: zeta^2*u1
  U0: -u0
  V1: zeta^7*v1
  V0: zeta*v0
