package dataset

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"iter"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxRecordBytes = 16 << 20

// readJSONL reads one JSON object from each line that is not blank.
func readJSONL(file *os.File) iter.Seq2[record, error] {
	return func(yield func(record, error) bool) {
		lines := bufio.NewScanner(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
		lines.Buffer(nil, maxRecordBytes+len("\r\n"))
		line := 1
		for ; lines.Scan(); line++ {
			text := bytes.TrimSpace(lines.Bytes())
			if len(text) == 0 {
				continue
			}
			fields, err := parseObject(text)
			if !yield(record{line, fields}, err) || err != nil {
				return
			}
		}
		if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
			yield(record{line: line}, fmt.Errorf("the record is larger than the limit of %d MiB", maxRecordBytes>>20))
		} else if err != nil {
			yield(record{line: line}, err)
		}
	}
}
