package ui

import (
	"maps"
	"net/url"
	"slices"
	"strings"
)

// The routes.
const (
	dataRoute    = "data"
	labRoute     = "lab"
	compareRoute = "compare"
	modelsRoute  = "models"
)

const defaultExample = "animals"

var examples = []string{defaultExample, "fashion"}

// link is what an address says, besides the form. It never holds a user's data or class names.
type link struct {
	route string
	// hidden are the controls that a teacher has taken away.
	hidden []string
	// embedded leaves out the site's frame, for a page inside another.
	embedded bool
}

func (l link) hides(control string) bool { return slices.Contains(l.hidden, control) }

// follow goes to an address's hash, such as #/lab?data=fashion&method=eszsl&eszsl.gamma=2.
// Whatever it does not understand is dropped.
func (a *App) follow(hash string) {
	const longest = 4096
	path, rawQuery, _ := strings.Cut(strings.TrimLeft(hash[:min(len(hash), longest)], "#/"), "?")
	query, _ := url.ParseQuery(rawQuery)
	a.link = link{route: strings.TrimSuffix(path, "/"), embedded: query.Get("embed") == "1"}
	if _, known := a.screen(); !known {
		a.link.route = dataRoute
	}
	a.link.hidden = slices.DeleteFunc(strings.Split(query.Get("hide"), ","), func(name string) bool { return !isName(name) })
	if name := query.Get("data"); slices.Contains(examples, name) && name != a.data.source.Example {
		a.useExample(name)
	}
	if query.Has("method") {
		a.form = formOf(query)
	}
	a.arrive()
}

// arrive asks for what the route shows.
func (a *App) arrive() {
	if a.link.route == modelsRoute || a.link.route == compareRoute {
		a.refresh()
	}
	if a.link.route != modelsRoute && !a.data.asked {
		a.inspect()
	}
}

func isName(text string) bool {
	return text != "" && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz0123456789.,+-") == ""
}

func formOf(query url.Values) form {
	f := newForm()
	for key, values := range query {
		if value := values[0]; isName(key) && isName(value) && (strings.Contains(key, ".") || slices.Contains(formKeys, key)) {
			f[key] = value
		}
	}
	return f
}

// address is the hash that restores a route with the present settings.
func (a *App) address(route string) string {
	query := url.Values{}
	if route == labRoute || route == compareRoute {
		for _, key := range slices.Sorted(maps.Keys(a.form)) {
			if value := a.form[key]; isName(value) && (key == methodKey || value != newForm()[key]) {
				query.Set(key, value)
			}
		}
		if example := a.data.source.Example; example != "" {
			query.Set("data", example)
		}
	}
	if len(a.link.hidden) > 0 {
		query.Set("hide", strings.Join(a.link.hidden, ","))
	}
	if a.link.embedded {
		query.Set("embed", "1")
	}
	return strings.TrimSuffix("#/"+route+"?"+strings.ReplaceAll(query.Encode(), "%2C", ","), "?")
}

// goTo changes the route, as a link would.
func (a *App) goTo(route string) {
	if a.link.route != route {
		a.link.route = route
		a.host.SetLocation(a.address(route), true)
		a.host.Focus(headingID)
		a.arrive()
	}
}
