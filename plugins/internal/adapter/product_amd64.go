package adapter

import "golang.org/x/sys/cpu"

const (
	tileRows  = 4
	slabDepth = 256 // rows of b that stay in the first cache while all of a passes
)

// addTiles adds a·b to c. The rows of c and b are adjacent values, in whole tiles.
func addTiles(c, a, b matrix) {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		addTilesInGo(c, a, b)
		return
	}
	_, _, _ = c.at(c.rows-1, c.cols-1), a.at(c.rows-1, a.cols-1), b.at(a.cols-1, c.cols-1) // addTile checks no bounds
	for k := 0; k < a.cols; k += slabDepth {
		depth := min(slabDepth, a.cols-k)
		for i := 0; i < c.rows; {
			rows, cDown, aDown := tileRows, c.down, a.down
			if c.rows-i < tileRows {
				rows, cDown, aDown = 1, 0, 0 // all rows of the tile are the same one
			}
			for j := 0; j < c.cols; j += tileCols {
				addTile(&c.data[i*c.down+j], &a.data[i*a.down+k*a.across], &b.data[k*b.down+j], cDown, aDown, a.across, b.down, depth)
			}
			i += rows
		}
	}
}

// addTile adds the product of a, 4 × depth, and b, depth × 16, to c. The depth must be positive.
//
//go:noescape
func addTile(c, a, b *float32, cDown, aDown, aAcross, bDown, depth int)
