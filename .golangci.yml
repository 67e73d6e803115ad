version: "2"

linters:
  default: standard
  enable:
    - asciicheck
    - bidichk
    - bodyclose
    - copyloopvar
    - durationcheck
    - errname
    - errorlint
    - gocheckcompilerdirectives
    - gocritic
    - intrange
    - makezero
    - mirror
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - reassign
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        # These fill in a refusal and return it, for chaining.
        - (*gzsl/core/fault.Error).At
        - (*gzsl/core/fault.Error).In
        - (*gzsl/core/fault.Error).Fix
        - (*gzsl/core/fault.Error).Of
    misspell:
      ignore-rules:
        - frome # an author of DeViSE
    modernize:
      disable:
        - embedlit # naming the embedded type shows where a field belongs
        - stringsbuilder # the loops that join text here are a few steps long
    staticcheck:
      checks:
        - all
        - -QF1001 # !(x < y) is how a comparison catches NaN
        - -QF1008 # naming the embedded field shows where a method belongs
    nolintlint:
      require-explanation: true
      require-specific: true

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - gzsl

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

run:
  allow-parallel-runners: true
