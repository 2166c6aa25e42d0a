//go:build !amd64

package adapter

func addTiles(c, a, b matrix) { addTilesInGo(c, a, b) }
