package gormplugin_test

import (
	"fmt"

	"gorm.io/gorm"

	"github.com/snowkey-go/snowkey/gormplugin"
	"github.com/snowkey-go/snowkey/sqltype"
)

func Example() {
	db := dryRun()                    // in an application, gorm.Open
	gen := fixed(1541815603606036481) // and core.New or lease.Open
	if err := db.Use(gormplugin.New(gen)); err != nil {
		fmt.Println(err)
	}

	user := User{Name: "Ada"}
	err := db.Create(&user).Error
	fmt.Println(user.ID, err)
	// Output: 1541815603606036481 <nil>
}

func ExampleByKey() {
	key, err := sqltype.ParseKey("1541815603606036481") // or a UUID from an old link
	if err != nil {
		fmt.Println(err)
	}
	fmt.Println(dryRun().ToSQL(func(db *gorm.DB) *gorm.DB {
		return db.Scopes(gormplugin.ByKey(key)).Take(&User{})
	}))
	// Output: SELECT * FROM `users` WHERE `users`.`id` = 1541815603606036481 LIMIT 1
}
