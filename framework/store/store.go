// Package store keeps all that an experiment has computed, in one SQLite file.
package store

import (
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
	_ "modernc.org/sqlite" // the driver
)

// Version is the format that this release writes.
const Version = 1

// Writes join one transaction, in order, which commits this long after it begins.
// A crash so loses only the newest writes, never something that an older one depends on.
const commitDelay = 250 * time.Millisecond

const fileName = "store.db"

//go:embed schema.sql
var schema string

// A Store is safe for concurrent use. Reads see every earlier write.
type Store struct {
	Dir string

	lock *flock.Flock // nil if read-only
	db   *sql.DB

	mu         sync.Mutex
	statements map[string]*sql.Stmt
	pending    *time.Timer // nil outside a transaction
	failure    error       // after a failed write, no later one may land
}

// Open opens the store in dir, or makes one, as its only writer.
func Open(dir string) (*Store, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, fmt.Errorf("making the store: %w", err)
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	if locked, err := lock.TryLock(); err != nil {
		return nil, fmt.Errorf("locking the store: %w", err)
	} else if !locked {
		return nil, fmt.Errorf("another run is using the store %s; wait for it, or name another with --store", dir)
	}
	s, err := open(dir, "rwc", lock)
	if err != nil {
		lock.Close()
	}
	return s, err
}

// OpenReadOnly opens the store in dir beside any writer. It fails with [os.ErrNotExist] if there is none.
func OpenReadOnly(dir string) (*Store, error) {
	if _, err := os.Stat(filepath.Join(dir, fileName)); err != nil {
		return nil, err
	}
	return open(dir, "ro", nil)
}

func open(dir, mode string, lock *flock.Flock) (*Store, error) {
	path, err := filepath.Abs(filepath.Join(dir, fileName))
	if err != nil {
		return nil, err
	}
	address := url.URL{Scheme: "file", Path: path, RawQuery: "mode=" + mode + "&_pragma=busy_timeout(10000)"}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1) // the open transaction belongs to this connection
	s := &Store{Dir: dir, lock: lock, db: db, statements: map[string]*sql.Stmt{}}
	if err := s.prepareFormat(); err != nil {
		db.Close()
		return nil, s.wrap(err)
	}
	return s, nil
}

func (s *Store) prepareFormat() error {
	var version int
	if err := s.db.QueryRow("PRAGMA user_version").Scan(&version); err != nil {
		return err
	}
	if version > Version {
		return fmt.Errorf("it has format %d, and this ivfx reads up to %d; upgrade ivfx", version, Version)
	}
	if s.lock == nil {
		return nil
	}
	setup := "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -65536;"
	if version == 0 {
		setup = fmt.Sprintf("PRAGMA page_size = 16384; %s BEGIN; %s PRAGMA user_version = %d; COMMIT;", setup, schema, Version)
	}
	_, err := s.db.Exec(setup)
	return err
}

// Commit makes every write so far survive a crash of the process.
func (s *Store) Commit() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.pending != nil && s.failure == nil {
		s.pending.Stop()
		s.pending = nil
		_, err := s.db.Exec("COMMIT")
		s.failure = s.wrap(err)
	}
	return s.failure
}

// Close commits, and lets another writer in.
func (s *Store) Close() error {
	err := errors.Join(s.Commit(), s.wrap(s.db.Close()))
	if s.lock != nil {
		s.lock.Close()
	}
	return err
}

// write runs a statement, and reports whether it added a row.
func (s *Store) write(query string, args ...any) (added bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.failure != nil {
		return false, s.failure
	}
	defer func() { err = s.wrap(err); s.failure = err }()
	if s.pending == nil {
		if _, err := s.db.Exec("BEGIN"); err != nil {
			return false, err
		}
		s.pending = time.AfterFunc(commitDelay, func() { s.Commit() })
	}
	statement, err := s.statement(query)
	if err != nil {
		return false, err
	}
	result, err := statement.Exec(args...)
	if err != nil {
		return false, err
	}
	rows, err := result.RowsAffected()
	return rows > 0, err
}

// read calls each for every row of a query.
func (s *Store) read(query string, args []any, each func(*sql.Rows) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	statement, err := s.statement(query)
	if err != nil {
		return s.wrap(err)
	}
	rows, err := statement.Query(args...)
	if err != nil {
		return s.wrap(err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := each(rows); err != nil {
			return s.wrap(err)
		}
	}
	return s.wrap(rows.Err())
}

// readBlob returns the one column of a query's one row, or nil.
func (s *Store) readBlob(query string, args ...any) (blob []byte, err error) {
	err = s.read(query, args, func(rows *sql.Rows) error { return rows.Scan(&blob) })
	return blob, err
}

func (s *Store) statement(query string) (*sql.Stmt, error) {
	if s.statements[query] == nil {
		statement, err := s.db.Prepare(query)
		if err != nil {
			return nil, err
		}
		s.statements[query] = statement
	}
	return s.statements[query], nil
}

func (s *Store) wrap(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the store %s: %w", filepath.Join(s.Dir, fileName), err)
}
