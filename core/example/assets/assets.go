// Package assets embeds the fashion example. It is a package of its own so that
// the browser's programs, which fetch these files instead, do not carry them.
package assets

import "embed"

//go:generate go run ./generate /usr/share/datasets/fashion-mnist

//go:embed fashion.safetensors
var files embed.FS

// Read is an example.Assets.
func Read(name string) ([]byte, error) { return files.ReadFile(name) }
