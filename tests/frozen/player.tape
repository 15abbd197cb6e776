# rate=50
1-90         hold w d
30           hold space
31-60        move 4 -0.5
70           wheel -1
80-100/5     hold mouse_right
85-95        axis left_x 0.5
110          end
