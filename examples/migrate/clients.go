package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// clients is how many customers shop at once.
const clients = 4

// A bookmark is a link that a customer has kept, with their token and what it showed.
type bookmark struct{ link, token, page string }

// A crowd is the service's customers. They know nothing of the migration.
type crowd struct {
	server *httptest.Server

	mu        sync.Mutex
	bookmarks []bookmark
	// auditing stops new bookmarks. On a slow machine each audit would otherwise make the next one longer.
	auditing atomic.Bool
}

// request returns the body and the Location of a successful answer.
func (c *crowd) request(method, link, token, body, build string) (page, location string, err error) {
	r, err := http.NewRequest(method, c.server.URL+link, strings.NewReader(body))
	if err != nil {
		return "", "", err
	}
	r.Header.Set("Authorization", "Bearer "+token)
	r.Header.Set("Content-Type", "application/json")
	r.Header.Set(buildHeader, build)
	response, err := c.server.Client().Do(r)
	if err != nil {
		return "", "", err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s %s: %s: %s", method, link, response.Status, text)
	}
	return string(text), response.Header.Get("Location"), err
}

// shop is one visit: a customer signs up, places an order, replaces it, and keeps the links.
func (c *crowd) shop() error {
	quoted, _, err := c.request(http.MethodPost, "/customers?name=Ada", "", "", "")
	if err != nil {
		return err
	}
	var token string
	if err := json.Unmarshal([]byte(quoted), &token); err != nil {
		return err
	}
	_, first, err := c.request(http.MethodPost, "/orders", token, `{"note":"tea"}`, "")
	if err != nil {
		return err
	}
	// The first UUID is a reference, and the second the customer's own text.
	replacement := fmt.Sprintf(`"replaces_id":%[1]q,"note":"coffee, not %[1]s"`, path.Base(first))
	_, second, err := c.request(http.MethodPost, "/orders", token, "{"+replacement+"}", "")
	if err != nil {
		return err
	}
	for link, want := range map[string]string{first: path.Base(first), second: replacement, "/me": replacement} {
		page, _, err := c.request(http.MethodGet, link, token, "", "")
		if err != nil {
			return err
		}
		if !strings.Contains(page, want) {
			return fmt.Errorf("GET %s gave %s, which lacks %s", link, page, want)
		}
		c.keep(bookmark{link, token, page})
	}
	return nil
}

func (c *crowd) keep(b bookmark) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.auditing.Load() {
		c.bookmarks = append(c.bookmarks, b)
	}
}

func (c *crowd) kept() []bookmark {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clip(c.bookmarks)
}

// revisit follows a bookmark, on the named build or on any, and wants the same bytes.
func (c *crowd) revisit(b bookmark, build string) error {
	page, _, err := c.request(http.MethodGet, b.link, b.token, "", build)
	if err == nil && page != b.page {
		err = fmt.Errorf("GET %s gave\n%sand before it gave\n%s", b.link, page, b.page)
	}
	return err
}

// keepComing shops and follows old bookmarks until ctx ends or a request fails.
func (c *crowd) keepComing(ctx context.Context) error {
	for ctx.Err() == nil {
		if err := c.shop(); err != nil {
			return err
		}
		kept := c.kept()
		for range 20 {
			if err := c.revisit(kept[rand.IntN(len(kept))], ""); err != nil {
				return err
			}
			time.Sleep(10 * time.Millisecond)
		}
	}
	return nil
}

// during has customers come for as long as work takes.
func (c *crowd) during(ctx context.Context, work func() error) error {
	ctx, stop := context.WithCancel(ctx)
	errs := make([]error, clients)
	var running sync.WaitGroup
	for i := range clients {
		running.Go(func() { errs[i] = c.keepComing(ctx) })
	}
	err := work()
	stop()
	running.Wait()
	return errors.Join(append(errs, err)...)
}

// audit has a few more customers shop, however short the last step was. Then it
// follows every bookmark on each of the builds.
func (c *crowd) audit(builds []string) error {
	for range 5 {
		if err := c.shop(); err != nil {
			return err
		}
	}
	c.auditing.Store(true)
	defer c.auditing.Store(false)
	for _, b := range c.kept() {
		for _, build := range builds {
			if err := c.revisit(b, build); err != nil {
				return fmt.Errorf("on the %s build: %w", build, err)
			}
		}
	}
	return nil
}
