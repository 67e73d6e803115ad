package experiment

import (
	"maps"
	"slices"
	"strings"

	"gzsl/core/catalog"
	"gzsl/core/embed"
	"gzsl/core/ensemble"
	"gzsl/core/fault"
	"gzsl/core/result"
	"gzsl/core/setting"
)

// Check refuses a recipe that names an unknown method, setting, protocol or preset. It needs no data.
func Check(r result.Recipe, methods catalog.Catalog) error {
	if p := r.EffectiveProtocol(); p != result.Calibrated && p != result.Paper {
		return fault.New("there is no protocol " + fault.Quote(string(p))).Of(fault.Usage).Fix("Use calibrated or paper.")
	}
	if r.Preset != "" && !slices.Contains(setting.Presets(), r.Preset) {
		return fault.New("there is no preset " + fault.Quote(r.Preset)).Of(fault.Usage).Fix("The presets are: " + strings.Join(setting.Presets(), ", ") + ".")
	}
	if _, err := methods.Declaration(r.Method); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(r.Settings)) {
		declaration, err := methods.Settings(name)
		if err != nil {
			return err
		}
		if err := declaration.Check(r.Settings[name]); err != nil {
			return err
		}
	}
	_, err := Members(r, methods)
	return err
}

// Members returns the methods that a recipe trains: a combiner's members, or else the one.
func Members(r result.Recipe, methods catalog.Catalog) ([]string, error) {
	combiner, ok := methods.Combiner(r.Method)
	if !ok {
		return []string{r.Method}, nil
	}
	names, err := ensemble.MemberNames(combiner.Defaults().With(r.Settings[r.Method]))
	for _, name := range names {
		if _, err := methods.Method(name); err != nil {
			return nil, err
		}
	}
	return names, err
}

// Relevant drops the settings of methods that a recipe does not use.
func Relevant(r result.Recipe, methods catalog.Catalog) result.Recipe {
	members, _ := Members(r, methods)
	if r.Embedding == result.FromCaptions {
		members = append(members, embed.Name)
	}
	r.Settings = maps.Clone(r.Settings)
	maps.DeleteFunc(r.Settings, func(name string, values setting.Values) bool {
		return len(values) == 0 || name != r.Method && !slices.Contains(members, name)
	})
	return r
}
