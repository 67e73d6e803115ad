module gzsl

go 1.27.3

require gonum.org/v1/gonum v0.17.0
