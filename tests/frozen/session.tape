# rate=60
0 param level a%20b
0 traced ded1c04c
1 hold action.run
1 traced 8bb1a037
2 traced 9832be40
2 end
