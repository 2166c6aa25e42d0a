package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

// A folder has one writer or any number of readers. The locks are the kernel's, so they end with their process.
const (
	lockName = "lock"
	hostName = "host" // of the last writer

	// lockPatience outlasts a command that only looks at a store.
	lockPatience = 30 * time.Second
)

// ErrBusy means that another run holds the store.
var ErrBusy = errors.New("another run is using the store")

// lockToWrite waits for readers, unless they are shards, which may read for days.
func lockToWrite(dir string) (*flock.Flock, error) {
	lock := flock.New(filepath.Join(dir, lockName))
	hopeless := func() bool {
		shards, _ := unmerged(dir)
		return beingWritten(dir) || slices.ContainsFunc(folders(dir, shards), beingWritten)
	}
	if err := acquire(dir, lock.TryLock, lockPatience, hopeless); err != nil {
		return nil, err
	}
	host, _ := os.Hostname()
	if err := os.WriteFile(filepath.Join(dir, hostName), []byte(host), 0o666); err != nil {
		release(lock)
		return nil, fmt.Errorf("locking the store: %w", err)
	}
	return lock, nil
}

// lockToRead keeps writers out, and waits so long for one that is there.
func lockToRead(dir string, wait time.Duration) (*flock.Flock, error) {
	lock := flock.New(filepath.Join(dir, lockName))
	err := acquire(dir, lock.TryRLock, wait, func() bool { return false })
	if errors.Is(err, os.ErrPermission) || errors.Is(err, syscall.EROFS) {
		return lock, nil // a copy that has no lock, and takes none
	} else if err != nil {
		return nil, err
	}
	return lock, nil
}

func acquire(dir string, try func() (bool, error), wait time.Duration, hopeless func() bool) error {
	for start := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		switch locked, err := try(); {
		case err != nil:
			return fmt.Errorf("locking the store: %w", err)
		case locked:
			return nil
		case time.Since(start) >= wait || hopeless():
			return fmt.Errorf("%w %s; wait for it, or name another with --store", ErrBusy, dir)
		}
	}
}

func release(lock *flock.Flock) {
	if lock != nil {
		lock.Close()
	}
}

func beingWritten(dir string) bool {
	lock, err := lockToRead(dir, 0)
	release(lock)
	return errors.Is(err, ErrBusy)
}

// writtenHere reports whether a file can be read beside its writer, which takes shared memory.
func writtenHere(dir string) bool {
	here, _ := os.Hostname()
	host, err := os.ReadFile(filepath.Join(dir, hostName))
	return err == nil && string(host) == here
}
