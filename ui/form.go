package ui

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"gzsl/core/fault"
	"gzsl/core/report"
	"gzsl/core/result"
	"gzsl/core/setting"
)

// form is what the user has typed for a run: the keys below, and METHOD.SETTING.
type form map[string]string

const (
	methodKey    = "method"
	protocolKey  = "protocol"
	presetKey    = "preset"
	seedKey      = "seed"
	embeddingKey = "embedding"
)

var formKeys = []string{methodKey, protocolKey, presetKey, seedKey, embeddingKey}

func newForm() form {
	return form{methodKey: "prototypes", protocolKey: string(result.Calibrated), seedKey: "1"}
}

var setField = declare("field", func(a *App, e Event) {
	if a.form[e.Arg] = strings.ToLower(strings.TrimSpace(e.Value)); e.Arg == presetKey {
		a.form[protocolKey] = string(result.Recipe{Preset: e.Value}.EffectiveProtocol())
	}
})

var toggleMember = declare("member", func(a *App, e Event) {
	key := a.form[methodKey] + ".members"
	members := slices.DeleteFunc(a.members(a.form[methodKey]), func(name string) bool { return name == e.Arg })
	if e.Checked {
		members = append(members, e.Arg)
	}
	a.form[key] = cmp.Or(strings.Join(members, ","), ",") // an empty field would mean the default
})

// members lists what a combiner would combine, and nothing for another method.
func (a *App) members(combiner string) []string {
	list := a.form[combiner+".members"]
	if list == "" {
		list = a.method(combiner).Defaults().Word("members")
	}
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' })
}

// recipe reads the form for one method. The worker checks the values against their ranges.
func (a *App) recipe(method string) (result.Recipe, *fault.Error) {
	r := result.Recipe{Method: method, Protocol: result.Protocol(a.form[protocolKey]), Preset: a.form[presetKey], Embedding: a.form[embeddingKey], Settings: map[string]setting.Values{}}
	var err error
	if r.Seed, err = strconv.ParseUint(a.form[seedKey], 10, 53); err != nil {
		return r, fault.New("the seed is " + fault.Quote(a.form[seedKey])).Fix("Give a whole number, such as 1.")
	}
	for _, key := range slices.Sorted(maps.Keys(a.form)) {
		owner, name, _ := strings.Cut(key, ".")
		if text := a.form[key]; name != "" && text != "" && (owner == method || owner == embeddingKey || slices.Contains(a.members(method), owner)) {
			value := setting.Word(text)
			if n, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64); err == nil && math.Abs(n) <= math.MaxFloat64 {
				value = setting.Number(n)
			}
			if value != a.method(owner).Defaults()[name] || r.Preset != "" || owner == embeddingKey || isSearched(a.method(owner), name) {
				r.Settings[owner] = r.Settings[owner].With(setting.Values{name: value})
			}
		}
	}
	return r, nil
}

func isSearched(m setting.Method, name string) bool {
	s, err := m.Setting(name)
	return err != nil || s.Searched()
}

func (a *App) families() (names []string) {
	for _, m := range a.methods {
		if !slices.Contains(names, m.Family) {
			names = append(names, m.Family)
		}
	}
	return names
}

func (a *App) family(name string) []setting.Method {
	return slices.DeleteFunc(slices.Clone(a.methods), func(m setting.Method) bool { return m.Family != name })
}

func isCombiner(m setting.Method) bool { return m.Defaults().Has("members") }

func methodOptions(methods []setting.Method) (options []option) {
	for _, m := range methods {
		options = append(options, option{m.Name, m.Title})
	}
	return options
}

func (a *App) methodField() g.Node {
	chosen := a.form[methodKey]
	groups := g.Map(a.families(), func(family string) g.Node {
		return h.OptGroup(g.Attr("label", family), optionNodes(chosen, methodOptions(a.family(family))))
	})
	if a.methods == nil {
		groups = g.Group{optionNodes(chosen, plainOptions(chosen))}
	}
	return g.Group{field("Method", h.Select(h.ID("method"), on(setField, methodKey), g.If(a.link.hides(methodKey), h.Disabled()), groups)), hint(a.method(chosen).Summary)}
}

// settingFields come from the method's declaration.
func (a *App) settingFields(m setting.Method) g.Node {
	return g.Map(m.Settings, func(s setting.Setting) g.Node {
		key, unset := m.Name+"."+s.Name, s.Default.String()
		if preset := m.Presets[a.form[presetKey]]; preset.Has(s.Name) {
			unset = preset[s.Name].String() + " (preset)"
		} else if s.Searched() {
			unset = "automatic"
		}
		switch {
		case a.link.hides(key):
			return nil
		case s.Name == "members":
			return h.FieldSet(h.Legend(g.Text(s.Label)), g.Map(slices.DeleteFunc(slices.Clone(a.methods), isCombiner), func(member setting.Method) g.Node {
				return checkbox(toggleMember, member.Name, slices.Contains(a.members(m.Name), member.Name), g.Text(member.Title))
			}))
		case s.Choices != nil:
			options := append([]option{{"", unset}}, plainOptions(slices.DeleteFunc(slices.Clone(s.Choices), func(c string) bool { return c == unset && c != a.form[key] })...)...)
			return g.Group{field(s.Label, choice(setField, key, a.form[key], options, h.ID(key))), hint(s.Help)}
		}
		help := s.Help
		if s.Searched() {
			help += " Automatic: " + report.Unset(s) + "."
		}
		return g.Group{field(s.Label, textInput(setField, key, a.form[key], h.ID(key), h.Placeholder(unset))), hint(help)}
	})
}

func (a *App) protocolFields() g.Node {
	protocols := []option{{string(result.Calibrated), "Calibrated"}, {string(result.Paper), "As in the paper"}}
	presets := []option{{"", "None"}}
	for _, name := range setting.Presets() {
		presets = append(presets, option{name, strings.ToUpper(name)})
	}
	explanation := "Settings and a penalty on seen classes are chosen on validation classes."
	if a.form[protocolKey] == string(result.Paper) {
		explanation = "Settings are chosen among validation classes alone, and seen classes get no penalty."
	}
	return g.Group{
		g.If(!a.link.hides(protocolKey), g.Group{field("Protocol", choice(setField, protocolKey, a.form[protocolKey], protocols, h.ID(protocolKey))), hint(explanation)}),
		h.Div(h.Class("pair"),
			g.If(!a.link.hides(presetKey), field("Published settings", choice(setField, presetKey, a.form[presetKey], presets, h.ID(presetKey)))),
			g.If(!a.link.hides(seedKey), field("Seed", textInput(setField, seedKey, a.form[seedKey], h.ID(seedKey), numeric))),
		),
	}
}
