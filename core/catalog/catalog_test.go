package catalog_test

import (
	"encoding/json"
	"slices"
	"testing"

	"gzsl/core/catalog"
	"gzsl/core/experiment"
	"gzsl/core/result"
	"gzsl/core/setting"
	"gzsl/core/testkit"
)

func TestDeclarationsAllowTheirOwnValues(t *testing.T) {
	methods := catalog.Standard()
	if names := slices.Sorted(slices.Values(methods.Names())); len(slices.Compact(names)) != len(methods.Names()) {
		t.Errorf("a name is repeated in %v", methods.Names())
	}
	for _, name := range append(methods.Names(), "embedding") {
		d := testkit.Must(methods.Settings(name))
		all := slices.Concat(d.Grid(nil, false), d.Grid(nil, true))
		for _, preset := range d.Presets {
			all = append(all, preset)
		}
		for _, values := range all {
			if err := d.Check(values); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

// What a user types is refused with a cure, or is a value that survives being printed and being saved.
func FuzzSettingText(f *testing.F) {
	for _, seed := range [][3]string{{"eszsl", "gamma", "-1e0"}, {"ale", "norm", " L2"}, {"mv", "members", "sae, eszsl"}, {"embedding", "epochs", "NaN"}} {
		f.Add(seed[0], seed[1], seed[2])
	}
	methods := catalog.Standard()
	f.Fuzz(func(t *testing.T, name, key, text string) {
		accepted := func(err error) bool {
			if err != nil {
				testkit.Refused(t, err)
			}
			return err == nil
		}
		d, err := methods.Settings(name)
		if !accepted(err) {
			return
		}
		s, err := d.Setting(key)
		if !accepted(err) {
			return
		}
		value, err := s.Parse(text)
		if !accepted(err) || !accepted(experiment.Check(result.Recipe{Method: name, Settings: map[string]setting.Values{name: {key: value}}}, methods)) {
			return
		}
		var saved setting.Value
		testkit.Check(t, json.Unmarshal(testkit.Must(json.Marshal(value)), &saved))
		if printed, err := s.Parse(value.String()); err != nil || printed != value || saved != value {
			t.Errorf("%q is %v, printed %v (%v) and saved %v", text, value, printed, err, saved)
		}
	})
}
