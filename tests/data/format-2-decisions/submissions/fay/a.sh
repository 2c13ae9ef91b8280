read a b
echo 0
