package backend

import (
	"context"

	"gzsl/core/explore"
	"gzsl/ui/message"
)

func (c call) lesson(ctx context.Context) error {
	c.teaching.Lock()
	defer c.teaching.Unlock()
	scene, err := c.classroom.Show(ctx, c.Lesson.Name, c.Lesson.Seed, c.Lesson.Values)
	if err == nil {
		c.reply(message.Reply{Scene: &scene}, nil)
	}
	return err
}

func (c call) explore(ctx context.Context) error {
	if err := c.load(ctx); err != nil {
		return err
	}
	l := &c.loaded
	if l.explored != c.modelID() {
		m, err := c.shelf.open(ctx, c.modelID())
		if err != nil {
			return err
		}
		explorer, err := explore.New(ctx, m, l.data)
		if err != nil {
			return err
		}
		l.explored, l.explorer = c.modelID(), explorer
	}
	views, err := l.explorer.At(*c.Focus)
	if err == nil {
		c.reply(message.Reply{Exploration: &views}, nil)
	}
	return err
}
