package llamalib

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
)

var isLibrary = regexp.MustCompile(`^lib[\w.-]+\.(so(\.\d+)*|dylib)$`).MatchString

// unpack writes the shared libraries of a .tar.gz, and the links between them, into a new folder.
// Only the last element of each name and link target is used, so nothing can lead out of dir.
func unpack(archive []byte, dir string) error {
	unzipped, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	entries := tar.NewReader(unzipped)
	for {
		entry, err := entries.Next()
		if err == io.EOF {
			return nil
		}
		if err != nil {
			return err
		}
		name, target := path.Base(entry.Name), path.Base(entry.Linkname)
		switch {
		case isLibrary(name) && entry.Typeflag == tar.TypeReg:
			err = writeNew(filepath.Join(dir, name), entries)
		case isLibrary(name) && entry.Typeflag == tar.TypeSymlink && isLibrary(target):
			err = os.Symlink(target, filepath.Join(dir, name))
		}
		if err != nil {
			return err
		}
	}
}

func writeNew(name string, content io.Reader) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o755)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Sync(), file.Close())
}
