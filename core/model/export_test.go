package model

// Seal lets tests make files that lie under a right checksum.
var Seal = seal
