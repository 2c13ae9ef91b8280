read x y
echo $((x + y))
