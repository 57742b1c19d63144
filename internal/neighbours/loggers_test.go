package neighbours

import (
	"strings"
	"testing"

	"github.com/rs/zerolog"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	. "github.com/snowkey-go/snowkey/internal/neighbours/fixture"
)

// wantSameLog logs each shape of opaque.ID and of uuid.UUID. Text that a
// uuid.UUID would have given cannot hold the number.
func wantSameLog(t *testing.T, log func(out *strings.Builder, value any)) {
	t.Helper()
	sealed, old := opaqueShapes, uuidShapes()
	for _, pair := range [][2]any{
		{sealed, old},
		{sealed.Plain, old.Plain},
		{sealed.Pointer, old.Pointer},
		{sealed.List, old.List},
		{sealed.Nullable, old.Nullable},
		{sealed.Embedding, old.Embedding},
	} {
		var got, want strings.Builder
		log(&got, pair[0])
		log(&want, pair[1])
		Contains(t, got.String(), Sealed)
		Equal(t, "log", got.String(), want.String())
	}
}

func TestZapLogsOpaqueAsUUID(t *testing.T) {
	config := zapcore.EncoderConfig{MessageKey: "message"}
	for _, encoder := range []zapcore.Encoder{zapcore.NewJSONEncoder(config), zapcore.NewConsoleEncoder(config)} {
		wantSameLog(t, func(out *strings.Builder, value any) {
			log := zap.New(zapcore.NewCore(encoder, zapcore.AddSync(out), zap.InfoLevel))
			log.Info("fields", zap.Any("any", value), zap.Reflect("reflect", value))
			log.Sugar().Infow("sugar", "id", value)
			log.Sugar().Infof("%v", value)
		})
	}
}

func TestZerologLogsOpaqueAsUUID(t *testing.T) {
	wantSameLog(t, func(out *strings.Builder, value any) {
		log := zerolog.New(out)
		log.Info().Any("any", value).Fields([]any{"field", value}).Msgf("%v", value)
	})
}
