//go:build js && wasm

// Package store keeps bytes in IndexedDB. It is the one wrapper round
// go-indexeddb, whose traps it names where it steps round them.
package store

import (
	"context"
	"errors"
	"sync"
	"syscall/js"
	"time"

	"github.com/hack-pad/go-indexeddb/idb"

	"gzsl/core/fault"
	"gzsl/ui/backend"
	"gzsl/wasm/internal/bridge"
)

const (
	name = "gzsl-lab"
	// schemaVersion rises only with a migration in upgrade: what a release has stored must keep opening.
	schemaVersion = 1

	// The library never reports a blocked upgrade or a lost transaction; it just waits.
	openTimeout    = 5 * time.Second
	requestTimeout = 60 * time.Second
)

// Store is a backend.Store. The zero value is ready, and opens the database when it is first used.
type Store struct {
	mutex sync.Mutex
	db    *idb.Database
}

func unavailable() error {
	return fault.New("this browser's storage is not available").Fix("Private windows and blocked site data can cause that, as can another tab with a different version of GZSL Lab. Models last until the tab closes, so download them.")
}

func explain(err error) error {
	if errors.Is(err, idb.NewDOMException("QuotaExceededError")) {
		return fault.New("this browser's storage is full").Fix("Delete some models, or free some disk space.")
	}
	if err != nil {
		return unavailable()
	}
	return nil
}

// upgrade must not return an error, which would end the program.
func upgrade(db *idb.Database, _, _ uint) error {
	for _, table := range []string{backend.EntryTable, backend.ModelTable, backend.CheckpointTable} {
		_, _ = db.CreateObjectStore(table, idb.ObjectStoreOptions{}) // a missing table fails at its first use
	}
	return nil
}

func open(ctx context.Context) (*idb.Database, error) {
	ctx, cancel := context.WithTimeout(ctx, openTimeout)
	defer cancel()
	factory, err := idb.WrapFactory(js.Global().Get("indexedDB"))
	if err != nil || !js.Global().Get("indexedDB").Truthy() {
		return nil, unavailable()
	}
	request, err := factory.Open(context.Background(), name, schemaVersion, upgrade)
	if err != nil {
		return nil, err
	}
	db, err := request.Await(ctx)
	return db, errors.Join(err, ctx.Err()) // at a timeout Await returns no error, and an unusable database
}

// begin reopens the database once, as the library closes it when another tab upgrades or deletes it.
func (s *Store) begin(ctx context.Context, mode idb.TransactionMode, tables ...string) (txn *idb.Transaction, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.db != nil {
		if txn, err = s.db.Transaction(mode, tables[0], tables[1:]...); err == nil {
			return txn, nil
		}
	}
	if s.db, err = open(ctx); err != nil {
		s.db = nil
		return nil, err
	}
	return s.db.Transaction(mode, tables[0], tables[1:]...)
}

// read runs one request on a table.
func read[T any](ctx context.Context, s *Store, table string, ask func(context.Context, *idb.ObjectStore) (T, error)) (value T, err error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	txn, err := s.begin(ctx, idb.TransactionReadOnly, table)
	if err != nil {
		return value, explain(err)
	}
	objects, err := txn.ObjectStore(table)
	if err == nil {
		value, err = ask(ctx, objects)
	}
	return value, explain(errors.Join(err, ctx.Err())) // an ended context looks like a missing key
}

// Keys lists a table's keys.
func (s *Store) Keys(ctx context.Context, table string) (keys []string, err error) {
	values, err := read(ctx, s, table, func(ctx context.Context, objects *idb.ObjectStore) ([]js.Value, error) {
		request, err := objects.GetAllKeys()
		if err != nil {
			return nil, err
		}
		return request.Await(ctx)
	})
	for _, value := range values {
		keys = append(keys, value.String())
	}
	return keys, err
}

// Get returns nil for a key that is absent, or that holds anything but bytes.
func (s *Store) Get(ctx context.Context, table, key string) ([]byte, error) {
	value, err := read(ctx, s, table, func(ctx context.Context, objects *idb.ObjectStore) (js.Value, error) {
		request, err := objects.Get(js.ValueOf(key))
		if err != nil {
			return js.Undefined(), err
		}
		return request.Await(ctx)
	})
	return bridge.FromJS(value), err
}

// Write makes all the changes in one transaction.
func (s *Store) Write(ctx context.Context, changes ...backend.Change) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	// A transaction closes when control returns to the browser, so the values are copied first.
	tables, values := make([]string, len(changes)), make([]js.Value, len(changes))
	for i, change := range changes {
		tables[i], values[i] = change.Table, bridge.ToJS(change.Value)
	}
	txn, err := s.begin(ctx, idb.TransactionReadWrite, tables...)
	for i := 0; i < len(changes) && err == nil; i++ {
		var objects *idb.ObjectStore
		if objects, err = txn.ObjectStore(tables[i]); err == nil && changes[i].Value == nil {
			_, err = objects.Delete(js.ValueOf(changes[i].Key))
		} else if err == nil {
			_, err = objects.PutKey(js.ValueOf(changes[i].Key), values[i])
		}
		if err != nil {
			_ = txn.Abort() // after which Await would claim success
		}
	}
	if err == nil {
		// Over quota every request succeeds, and only this fails. It has to be called at once.
		err = errors.Join(txn.Await(ctx), ctx.Err())
	}
	return explain(err)
}
