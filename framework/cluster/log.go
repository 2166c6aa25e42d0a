package cluster

import (
	"io"
	"os"
	"strings"
)

// turnHeading starts each turn of a job in its log.
const turnHeading = "the job starts on "

const logTailBytes = 16 << 10

// lastWords returns the error with which a job's last turn ended, or else the last line of its log.
func lastWords(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	file.Seek(-logTailBytes, io.SeekEnd) // a shorter file stays at its start
	tail, _ := io.ReadAll(file)
	text := "\n" + strings.TrimSpace(string(tail))
	if i := strings.LastIndex(text, "\nError: "); i > strings.LastIndex(text, "\n"+turnHeading) {
		return strings.TrimPrefix(text[i:], "\nError: ")
	}
	return text[strings.LastIndex(text, "\n")+1:]
}
