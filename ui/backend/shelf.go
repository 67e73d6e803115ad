package backend

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"gzsl/core/catalog"
	"gzsl/core/fault"
	"gzsl/core/format"
	"gzsl/core/method"
	"gzsl/core/model"
	"gzsl/core/study"
	"gzsl/ui/message"
)

// The tables of a Store.
const (
	EntryTable      = "entries"     // an Entry as JSON, by its id
	ModelTable      = "models"      // the model file, by the same id
	CheckpointTable = "checkpoints" // a long run's state
)

// Change puts a value under a key, or deletes the key if the value is nil.
type Change struct {
	Table, Key string
	Value      []byte
}

// Store is the browser's lasting storage.
type Store interface {
	Keys(ctx context.Context, table string) ([]string, error)
	// Get returns nil for a key that is absent.
	Get(ctx context.Context, table, key string) ([]byte, error)
	// Write makes all the changes or none.
	Write(ctx context.Context, changes ...Change) error
}

// shelf is the stored models, and those that the store would not take.
type shelf struct {
	store   Store
	methods catalog.Catalog
	mutex   sync.Mutex
	unsaved map[string]held
}

type held struct {
	entry message.Entry
	file  []byte
}

func newShelf(store Store, methods catalog.Catalog) *shelf {
	return &shelf{store: store, methods: methods, unsaved: map[string]held{}}
}

func hashOf(contents []byte) string { return fmt.Sprintf("%016x", xxhash.Sum64(contents)) }

func blankEntry(id string, file []byte) message.Entry {
	return message.Entry{ID: id, Created: time.Now().UTC().Truncate(time.Millisecond), Size: int64(len(file))}
}

// entryOf reads the file of a model or of an embedding.
func (s *shelf) entryOf(ctx context.Context, id, name string, file []byte) (message.Entry, error) {
	f := format.Bytes(name, file)
	if model.IsEmbedding(f) {
		e, err := model.OpenEmbedding(ctx, f)
		if err != nil {
			return message.Entry{}, err
		}
		return embeddingEntry(id, e, file), nil
	}
	m, err := model.Open(ctx, f, s.methods)
	if err != nil {
		return message.Entry{}, err
	}
	return newEntry(id, m, file), nil
}

func newEntry(id string, m *model.Model, file []byte) message.Entry {
	const editable = 4000
	e := blankEntry(id, file)
	e.Card = m.Card()
	for _, seen := range []bool{true, false} {
		for class, trained := range m.Trained {
			if d := m.Classes.Descriptions; d.Rows*d.Cols <= editable && seen == (trained != method.Untrained) {
				e.Descriptions = append(e.Descriptions, d.Row(class))
			}
		}
	}
	return e
}

// keep stores a model. If the store refuses, it holds the model in memory and says so in the entry.
func (s *shelf) keep(ctx context.Context, e message.Entry, file []byte) message.Entry {
	record, err := json.Marshal(e)
	if err == nil {
		// A finished model is worth keeping even if the job is being cancelled.
		err = s.store.Write(context.WithoutCancel(ctx), Change{EntryTable, e.ID, record}, Change{ModelTable, e.ID, file})
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if delete(s.unsaved, e.ID); err != nil {
		e.Unsaved = err.Error()
		s.unsaved[e.ID] = held{e, file}
	}
	return e
}

func (s *shelf) inMemory() map[string]held {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return maps.Clone(s.unsaved)
}

// entry reports whether there is a sound record of a model.
func (s *shelf) entry(ctx context.Context, id string) (e message.Entry, found bool) {
	if h, ok := s.inMemory()[id]; ok {
		return h.entry, true
	}
	record, _ := s.store.Get(ctx, EntryTable, id) // a record that cannot be read is as good as none
	found = json.Unmarshal(record, &e) == nil && e.ID == id && e.Card.Method != "" && (!e.Tested() || study.Sound(*e.Result)) &&
		(e.Descriptions == nil || len(e.Descriptions) == len(e.Card.SeenClasses)+len(e.Card.UnseenClasses))
	return e, found
}

// entries lists every model, newest first. Where a record is damaged, the model's own file stands in for it.
func (s *shelf) entries(ctx context.Context) (all []message.Entry, err error) {
	ids, err := s.store.Keys(ctx, ModelTable)
	ids = slices.AppendSeq(ids, maps.Keys(s.inMemory()))
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		e, found := s.entry(ctx, id)
		if !found {
			file, _ := s.file(ctx, id)
			var damage error
			if e, damage = s.entryOf(ctx, id, "", file); damage != nil {
				e = message.Entry{ID: id, Size: int64(len(file)), Damaged: true}
			}
		}
		all = append(all, e)
	}
	slices.SortStableFunc(all, func(a, b message.Entry) int { return b.Created.Compare(a.Created) })
	return all, err
}

func (s *shelf) file(ctx context.Context, id string) ([]byte, error) {
	if h, ok := s.inMemory()[id]; ok {
		return h.file, nil
	}
	file, err := s.store.Get(ctx, ModelTable, id)
	if file == nil {
		return nil, cmp.Or[error](err, fault.New("the model is no longer stored").Fix("It may have been deleted in another tab. Train it again, or import a download."))
	}
	return file, nil
}

func (s *shelf) open(ctx context.Context, id string) (*model.Model, error) {
	file, err := s.file(ctx, id)
	if err != nil {
		return nil, err
	}
	m, err := model.Open(ctx, format.Bytes("The stored model", file), s.methods)
	if e, ok := errors.AsType[*fault.Error](err); ok && e.Kind == fault.Malformed {
		e.Fix("Delete it, and train it again or import a download. The other models are not affected.")
	}
	return m, err
}

func (s *shelf) remove(ctx context.Context, id string) error {
	s.mutex.Lock()
	_, unsaved := s.unsaved[id]
	delete(s.unsaved, id)
	s.mutex.Unlock()
	if unsaved {
		return nil
	}
	return s.store.Write(ctx, Change{EntryTable, id, nil}, Change{ModelTable, id, nil})
}
