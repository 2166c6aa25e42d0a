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
	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// Version is the format that this release writes.
const Version = 1

// Writes join one transaction, in order, which commits this long after it begins.
// A crash so loses only the newest writes, never something that an older one depends on.
const commitDelay = 250 * time.Millisecond

const fileName = "store.db"

// pageSize is SQLite's largest. A page holds whole states, so one that fits only a few is left up to half empty.
const pageSize = 65536

//go:embed schema.sql
var schema string

// A file is one SQLite database. It is safe for concurrent use, and reads see every earlier write.
type file struct {
	dir  string
	lock *flock.Flock // may be nil
	db   *sql.DB

	indivisible sync.Mutex // held over writes that no commit may part

	mu         sync.Mutex
	statements map[string]*sql.Stmt
	pending    *time.Timer // nil outside a transaction
	failure    error       // after a failed write, no later one may land
}

// writeFile opens the file in dir, or makes it, as its only writer.
func writeFile(dir string) (*file, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, fmt.Errorf("making the store: %w", err)
	}
	lock, err := lockToWrite(dir)
	if err != nil {
		return nil, err
	}
	return openFile(dir, lock, "mode=rwc", (*file).prepareToWrite)
}

// readFile opens the file in dir under a reader's lock, which it takes over, or with none
// beside a writer on this host. It fails with [os.ErrNotExist] if nothing was ever stored there.
func readFile(dir string, lock *flock.Flock) (*file, error) {
	mode := "mode=ro"
	if lock != nil && !hasLog(dir) {
		mode += "&immutable=1" // needs no shared memory, so any number of hosts can read at once
	}
	return openFile(dir, lock, mode, func(f *file, version int) error {
		if version == 0 {
			return os.ErrNotExist
		}
		return nil
	})
}

func openFile(dir string, lock *flock.Flock, mode string, prepare func(f *file, version int) error) (f *file, err error) {
	f = &file{dir: dir, lock: lock, statements: map[string]*sql.Stmt{}}
	path, err := filepath.Abs(filepath.Join(dir, fileName))
	if err == nil {
		address := url.URL{Scheme: "file", Path: path, RawQuery: mode + "&_pragma=busy_timeout(10000)"}
		f.db, err = sql.Open("sqlite", address.String())
	}
	if err != nil {
		release(lock)
		return nil, err
	}
	f.db.SetMaxOpenConns(1) // the open transaction belongs to this connection
	version, err := f.version()
	if err == nil {
		err = prepare(f, version)
	}
	if err != nil {
		f.close()
		return nil, f.wrap(err)
	}
	return f, nil
}

func (f *file) version() (version int, err error) {
	if err = f.db.QueryRow("PRAGMA user_version").Scan(&version); version > Version {
		err = fmt.Errorf("it has format %d, and this ivfx reads up to %d; upgrade ivfx", version, Version)
	}
	return version, err
}

func (f *file) prepareToWrite(version int) error {
	setup := "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -65536;"
	if version == 0 {
		setup = fmt.Sprintf("PRAGMA page_size = %d; %s BEGIN; %s PRAGMA user_version = %d; COMMIT;", pageSize, setup, schema, Version)
	}
	_, err := f.db.Exec(setup)
	return err
}

func (f *file) commit() error {
	f.indivisible.Lock()
	defer f.indivisible.Unlock()
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.pending != nil && f.failure == nil {
		f.pending.Stop()
		f.pending = nil
		_, err := f.db.Exec("COMMIT")
		f.failure = f.wrap(err)
	}
	return f.failure
}

// sync makes every write so far survive a loss of power.
func (f *file) sync() error {
	if err := f.commit(); err != nil {
		return err
	}
	_, err := f.db.Exec("PRAGMA wal_checkpoint(TRUNCATE)")
	return f.wrap(err)
}

// atomically commits all that writes does, or none of it.
func (f *file) atomically(writes func() error) error {
	f.indivisible.Lock()
	defer f.indivisible.Unlock()
	err := writes()
	if err != nil {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.failure = err
	}
	return err
}

func (f *file) close() error {
	defer release(f.lock)
	return errors.Join(f.commit(), f.wrap(f.db.Close()))
}

// write runs a statement, and reports whether it added a row.
func (f *file) write(query string, args ...any) (added bool, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.failure != nil {
		return false, f.failure
	}
	defer func() { err = f.wrap(err); f.failure = err }()
	if f.pending == nil {
		if _, err := f.db.Exec("BEGIN"); err != nil {
			return false, err
		}
		f.pending = time.AfterFunc(commitDelay, func() { f.commit() })
	}
	statement, err := f.statement(query)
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
func (f *file) read(query string, args []any, each func(*sql.Rows) error) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	statement, err := f.statement(query)
	if err != nil {
		return f.wrap(err)
	}
	rows, err := statement.Query(args...)
	if err != nil {
		return f.wrap(err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := each(rows); err != nil {
			return f.wrap(err)
		}
	}
	return f.wrap(rows.Err())
}

// readBlob returns the one column of a query's one row, or nil.
func (f *file) readBlob(query string, args ...any) (blob []byte, err error) {
	err = f.read(query, args, func(rows *sql.Rows) error { return rows.Scan(&blob) })
	return blob, err
}

func (f *file) statement(query string) (*sql.Stmt, error) {
	if f.statements[query] == nil {
		statement, err := f.db.Prepare(query)
		if err != nil {
			return nil, err
		}
		f.statements[query] = statement
	}
	return f.statements[query], nil
}

func (f *file) wrap(err error) error {
	if err == nil {
		return nil
	}
	if fault, ok := err.(*sqlite.Error); ok && (fault.Code() == codes.SQLITE_CORRUPT || fault.Code() == codes.SQLITE_NOTADB) {
		err = fmt.Errorf("%w; restore it from a copy, or move its folder away to have its work done again", err)
	}
	return fmt.Errorf("the store %s: %w", filepath.Join(f.dir, fileName), err)
}
