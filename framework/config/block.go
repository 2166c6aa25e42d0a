package config

import (
	"errors"
	"fmt"

	"github.com/hashicorp/hcl/v2"
)

// A Block is what all blocks share: a name, and a place in the user's files.
type Block struct {
	Name string // such as early, or early["15"] under for_each

	address string
	header  hcl.Range
	places  map[string]hcl.Range // of its attributes
	files   sources
}

// Address returns the block as a reference names it, such as valuefn.early.
func (b *Block) Address() string { return b.address }

// Errorf returns an [*Error] that shows the line of an attribute, or the block's header
// if that attribute is not set. For what a row inherits, it shows the table's line.
func (b *Block) Errorf(attribute, format string, args ...any) error {
	err := fmt.Errorf(format, args...)
	return &Error{diags: b.blame(attribute, "%v", err), files: b.files, cause: errors.Unwrap(err)}
}

func (b *Block) blame(attribute, format string, args ...any) hcl.Diagnostics {
	place, set := b.places[attribute]
	if !set {
		place = b.header
	}
	return blame(place, "%s: %s", b.address, fmt.Sprintf(format, args...))
}
