package browsertest

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

type chromium struct{ ctx context.Context }

func perform[T any](ctx context.Context, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*patience)
	defer cancel()
	return chromedp.Run(ctx, action)
}

func send[P any](ctx context.Context, command cdp.Command[P, cdp.Empty], all ...P) error {
	_, err := perform(ctx, func(ctx context.Context, target *chromedp.Target) (none cdp.Empty, err error) {
		for i := 0; i < len(all) && err == nil; i++ {
			_, err = cdp.Call(ctx, target, command, all[i])
		}
		return none, err
	})
	return err
}

func (c chromium) navigate(address string) error {
	_, err := perform(c.ctx, chromedp.Navigate(address))
	return err
}

func (c chromium) evaluate(expression string, into any) error {
	text, err := perform(c.ctx, chromedp.Evaluate[string](asJSON(expression), chromedp.EvalAwaitPromise))
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(text), into)
}

func asJSON(expression string) string {
	return "Promise.resolve(" + expression + ").then((value) => JSON.stringify(value))"
}

func (c chromium) click(x, y float64, times int64) error {
	for count := range times {
		if _, err := perform(c.ctx, chromedp.MouseClickXY(x, y, chromedp.ClickCount(int(count+1)))); err != nil {
			return err
		}
	}
	return nil
}

func (c chromium) press(key rune) error {
	var events []input.DispatchKeyEventParams
	for _, event := range kb.Encode(key) {
		events = append(events, *event)
	}
	// chromedp sends the character apart from the press, and a page's preventDefault would not stop it.
	if len(events) == 3 {
		events[0].Text = events[1].Text
		events = slices.Delete(events, 1, 2)
	}
	return send(c.ctx, input.DispatchKeyEvent, events...)
}
