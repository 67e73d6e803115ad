package ui

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"gzsl/core/result"
)

// The routes.
const (
	learnRoute   = "learn"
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

// handDown adds the hidden controls to an address that has a query.
func (l link) handDown(address string) string {
	if len(l.hidden) == 0 {
		return address
	}
	return address + "&hide=" + strings.Join(l.hidden, ",")
}

// follow goes to an address's hash, such as #/lab?data=fashion&method=eszsl&eszsl.gamma=2.
// Whatever it does not understand is dropped.
func (a *App) follow(hash string) {
	const longest = 4096
	path, rawQuery, _ := strings.Cut(strings.TrimLeft(hash[:min(len(hash), longest)], "#/"), "?")
	query, _ := url.ParseQuery(rawQuery)
	route, lesson, _ := strings.Cut(strings.TrimSuffix(path, "/"), "/")
	a.link = link{route: route, embedded: query.Get("embed") == "1"}
	if _, known := a.screen(); !known {
		a.link.route = learnRoute
	}
	if route != learnRoute {
		lesson = ""
	}
	a.openLesson(lesson, query)
	a.link.hidden = slices.DeleteFunc(strings.Split(query.Get("hide"), ","), func(name string) bool { return !isName(name) })
	if name := query.Get("data"); slices.Contains(examples, name) && name != a.data.source.Example {
		a.useExample(name)
	}
	if query.Has("method") {
		before, embedding := a.address(labRoute), a.form[embeddingKey]
		if a.form = formOf(query); a.address(labRoute) != before {
			a.lab = labState{}
		} else {
			a.form[embeddingKey] = embedding // a stored one is not in the address
		}
		a.open[embeddingKey] = a.open[embeddingKey] || a.form[embeddingKey] != ""
	}
	a.arrive()
}

// arrive asks for what the route shows.
func (a *App) arrive() {
	if a.link.route == modelsRoute || a.link.route == compareRoute {
		a.refresh()
	}
	if a.link.route != learnRoute && !a.data.asked {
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

// here is the hash that restores the present screen.
func (a *App) here() string {
	if name := a.learn.lesson.Name; name != "" {
		return a.address(lessonRoute(name))
	}
	return a.address(a.link.route)
}

// address is the hash that restores a route with the present settings.
func (a *App) address(route string) string {
	query := url.Values{}
	if route == labRoute || route == compareRoute {
		for _, key := range slices.Sorted(maps.Keys(a.form)) {
			value := a.form[key]
			if stored := key == embeddingKey && value != result.FromCaptions; !stored && isName(value) && (key == methodKey || value != newForm()[key]) {
				query.Set(key, value)
			}
		}
		if example := a.data.source.Example; example != "" {
			query.Set("data", example)
		}
	}
	if route == lessonRoute(a.learn.lesson.Name) {
		a.learn.describe(query)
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
		a.openLesson("", nil)
		a.host.SetLocation(a.address(route), true)
		a.host.Focus(headingID)
		a.arrive()
	}
}
