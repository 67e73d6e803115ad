package ui

import (
	"cmp"

	"gzsl/core/version"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

const headingID = "heading"

// screen is one route.
type screen struct {
	route, title string
	view         func() g.Node
}

func (a *App) screens() []screen {
	return []screen{
		{learnRoute, "Learn", a.learnView}, {dataRoute, "Data", a.dataView}, {labRoute, "Lab", a.labView}, {compareRoute, "Compare", a.compareView}, {modelsRoute, "Models", a.modelsView},
	}
}

func (a *App) screen() (screen, bool) {
	for _, s := range a.screens() {
		if s.route == a.link.route {
			return s, true
		}
	}
	return screen{}, false
}

// Title is the tab's title.
func (a *App) Title() string {
	s, _ := a.screen()
	return cmp.Or(a.learn.lesson.Claim, s.title) + " · GZSL Lab"
}

// View draws the page.
func (a *App) View() g.Node {
	s, _ := a.screen()
	return g.Group{
		g.If(!a.link.embedded, a.header()),
		h.Main(h.ID("screen-"+s.route), h.Class("screen"),
			h.Div(h.ID("alert"), g.Iff(a.alert != nil, func() g.Node { return problem(a.alert, button(dismissAlert, "", "Dismiss")) })),
			s.view(),
		),
		g.If(!a.link.embedded, h.Footer(h.Class("hint"), g.Text("GZSL Lab "+version.Release+" · "), h.A(h.Href("THIRD_PARTY_NOTICES.txt"), g.Text("Third-party notices")))),
		h.P(h.ID("status"), h.Class("spoken"), h.Role("status"), g.Text(a.status)),
	}
}

func (a *App) header() g.Node {
	links := g.Map(a.screens(), func(s screen) g.Node {
		return g.If(!a.link.hides(s.route), h.A(h.Href(a.address(s.route)), g.If(s.route == a.link.route, h.Aria("current", "page")), g.Text(s.title)))
	})
	return h.Header(h.ID("header"), h.Class("site"),
		button(skipToMain, "", "Skip to the content", h.Class("skip")),
		h.A(h.Class("brand"), h.Href(a.address(a.screens()[0].route)), sideMark(true), sideMark(false), h.Span(g.Text("GZSL Lab"))),
		h.Nav(h.Aria("label", "Screens"), links),
		// The page's script handles this one, so that it works before the program has loaded.
		h.Button(h.ID("theme"), h.Type("button"), h.Class("quiet"), h.Aria("label", "Switch between light and dark"), h.Title("Light or dark"), g.Text("◐")),
	)
}
