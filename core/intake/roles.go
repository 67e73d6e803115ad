package intake

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"gzsl/core/dataset"
	"gzsl/core/fault"
	"gzsl/core/format"
)

// assignRoles lists the items and gives each a role: the user's, or by its name, or by its size.
func (r *reading) assignRoles() error {
	for _, stored := range r.arrays {
		it := *stored
		it.role, it.rank = roleByName(it.title(), it.isText() || it.array.Element == format.Opaque && !it.isMatrix(), it.isMatrix())
		r.items = append(r.items, &it)
	}
	for _, s := range r.sheets {
		r.listSheet(s)
	}
	for _, it := range r.items {
		if name := stem(it.file); name == "att_splits" || name == "res101" {
			it.rank++
		}
		if err := r.applyAssumption(it); err != nil {
			return err
		}
	}
	r.partsFromPlaces()
	if err := r.chooseFolder(); err != nil {
		return err
	}
	r.guessBySize()
	for _, it := range r.items {
		if it.sheet != nil && !it.isColumn() {
			r.settleColumns(it)
		}
	}
	r.guessLabels()
	return nil
}

// assumedRole finds the user's role for an item, given as ITEM=ROLE or as ROLE=ITEM.
func (r *reading) assumedRole(key string) (string, bool) {
	if value, ok := r.assumed(key); ok {
		return value, true
	}
	for _, name := range r.assumedKeys {
		if r.options.Assume[name] == key {
			r.consulted[name] = true
			return name, true
		}
	}
	return "", false
}

func (r *reading) applyAssumption(it *item) error {
	name, ok := r.assumedRole(it.key())
	if !ok {
		return nil
	}
	roles := roleNames(it)
	i := slices.Index(roles, name)
	if i < 0 {
		return fault.New(fmt.Sprintf("%s cannot be %s", it.key(), fault.Quote(name))).Of(fault.Usage).Fix("Its possible roles are: " + strings.Join(roles, ", ") + ".")
	}
	it.role, it.assumed, it.rank = rolesFor(it.isText(), it.isMatrix())[i], true, 100
	return nil
}

func roleNames(it *item) (names []string) {
	for _, role := range rolesFor(it.isText(), it.isMatrix()) {
		names = append(names, role.String())
	}
	return names
}

// partsFromPlaces reads the split from where features lie, as in train/features.npy, train.npz or a struct train.
func (r *reading) partsFromPlaces() {
	placeOf := func(it *item) dataset.Part {
		container, _, nested := strings.Cut(it.name, ".")
		if !nested || it.sheet != nil {
			container = ""
		}
		return cmp.Or(partOfWord(container), wordsOf(stem(it.file)).part(), partOfWord(path.Base(path.Dir(it.file))))
	}
	places := map[dataset.Part]bool{}
	for _, it := range r.withKind(features) {
		places[cmp.Or(it.role.part, placeOf(it))] = true
	}
	if len(places) < 2 || places[""] {
		return
	}
	for _, it := range r.withKind(features, labels, ids) {
		if it.role.part == "" && !it.assumed {
			it.role.part = placeOf(it)
		}
	}
}

// chooseFolder keeps one dataset where a folder or an archive holds several, as xlsa17.zip does.
func (r *reading) chooseFolder() error {
	var folders []string
	for _, it := range r.items {
		if folder := path.Dir(it.file); it.role == (role{kind: features}) && !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	if len(folders) < 2 {
		return nil
	}
	chosen, err := r.decide("folder", "", folders, "Several folders hold features. Which is the dataset?")
	r.items = slices.DeleteFunc(r.items, func(it *item) bool {
		return err == nil && slices.ContainsFunc(folders, func(folder string) bool {
			return folder != chosen && strings.HasPrefix(it.file, folder+"/") && !strings.HasPrefix(chosen, folder+"/")
		})
	})
	return err
}

func (r *reading) withKind(kinds ...kind) []*item {
	return slices.DeleteFunc(slices.Clone(r.items), func(it *item) bool { return !slices.Contains(kinds, it.role.kind) })
}

// guessBySize takes the largest nameless matrix for the features, and a last one for the descriptions.
func (r *reading) guessBySize() {
	nameless := slices.DeleteFunc(r.withKind(""), func(it *item) bool { return !it.isMatrix() })
	size := func(it *item) int64 {
		if it.sheet != nil {
			return it.sheet.file.Size / 6
		}
		count, _ := format.Count(it.array.Shape)
		return count
	}
	slices.SortStableFunc(nameless, func(a, b *item) int { return cmp.Compare(size(b), size(a)) })
	if len(r.withKind(features)) == 0 && len(nameless) > 0 {
		for _, it := range nameless {
			if it == nameless[0] || it.role.part != "" && nameless[0].role.part != "" {
				it.role.kind = features
			}
		}
		nameless = slices.DeleteFunc(nameless, func(it *item) bool { return it.role.kind != "" })
	}
	// The benchmark's layout has a name for the descriptions, so there a stranger is not taken for them.
	inBenchmark := func(it *item) bool { return it.fromMATLAB(r.Files) && len(r.withKind(rowList)) > 0 }
	if len(r.withKind(descriptions, wordVectors)) == 0 && len(nameless) == 1 && !inBenchmark(nameless[0]) {
		nameless[0].role = role{kind: descriptions}
	}
}

// guessLabels falls back on what has no role yet: lists whose entries repeat,
// and a list of "classes" that turns out to be one for each row.
func (r *reading) guessLabels() {
	if len(r.withKind(labels)) > 0 || r.predicting {
		return
	}
	for _, it := range r.withKind("", classNames) {
		if it.isMatrix() || r.describesClasses(it) || it.assumed {
			continue
		}
		var sample []string
		if it.sheet != nil {
			sample = it.sheet.Cells(max(it.column, 0))
		} else if sample, _ = it.entries(r.ctx); !it.isText() && !every(sample, isWhole) {
			continue
		}
		if len(slices.Compact(slices.Sorted(slices.Values(sample)))) < len(sample) {
			it.role = role{labels, wordsOf(stem(it.file)).part()}
		}
	}
}

// pick returns the item to use for a role, or nil. It asks when several are as good.
func (r *reading) pick(k kind, part dataset.Part) (*item, error) {
	want := role{k, part}
	var best []*item
	top := 0
	for _, it := range r.items {
		if it.role != want || r.describesClasses(it) {
			continue
		}
		rank := 2 * it.rank
		if slices.ContainsFunc(r.items, func(other *item) bool { return other.used && other.file == it.file }) {
			rank += 3 // a file's own lists go with its arrays
		}
		if len(best) == 0 || rank > top {
			best, top = nil, rank
		}
		if rank == top {
			best = append(best, it)
		}
	}
	if len(best) == 0 {
		return nil, nil
	}
	if len(best) > 1 && k != ids && k != seenClasses {
		return nil, r.ask(want.String(), keysOf(best), fmt.Sprintf("Several things could be the %s. Which is meant?", want))
	}
	best[0].used = true
	return best[0], nil
}

func keysOf(items []*item) (keys []string) {
	for _, it := range items {
		keys = append(keys, it.key())
	}
	return keys
}
