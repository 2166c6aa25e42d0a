package dataset

import (
	"fmt"
	"iter"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// A record is one entry of a file, whatever its format.
type record struct {
	line   int
	fields cty.Value // an object
}

// A reader streams the records of a file. An error comes with its line, and ends the sequence.
type reader func(*os.File) iter.Seq2[record, error]

var readers = map[string]reader{
	".jsonl":  readJSONL,
	".ndjson": readJSONL,
}

// readerFor goes by the name that the user gave, since a fetched copy may have no extension.
func readerFor(source string) (reader, error) {
	if read, ok := readers[strings.ToLower(path.Ext(source))]; ok {
		return read, nil
	}
	return nil, fmt.Errorf("the format of %s is not supported yet; convert it to one JSON object a line, in a file that ends in %s",
		source, strings.Join(slices.Sorted(maps.Keys(readers)), " or "))
}
