; Closures
(define (adder n) (lambda (x) (+ x n)))
(define (compose f g) (lambda (x) (f (g x))))
(print ((compose (adder 1) (adder 20)) 300))

; Lists, which the collector moves while they are being built
(define (range from to) (if (< from to) (cons from (range (+ from 1) to)) nil))
(define (map f list) (if (null? list) nil (cons (f (car list)) (map f (cdr list)))))
(define (fold f total list) (if (null? list) total (fold f (f total (car list)) (cdr list))))
(print (map (lambda (n) (cons n (* n n))) (range 1 4)))
(print (fold (lambda (a b) (+ a b)) 0 (map (adder 1) (range 0 100))))

(define (tree depth) (if (= depth 0) 1 (cons (tree (- depth 1)) (tree (- depth 1)))))
(define (leaves depth t) (if (= depth 0) t (+ (leaves (- depth 1) (car t)) (leaves (- depth 1) (cdr t)))))
(print (let ((kept (tree 6))
             (other (if (null? (tree 3)) nil (tree 4))))
         (cons (leaves 6 kept) (leaves 4 other))))

; Tail calls, between functions of different arity, and through closures
(define (even? n) (if (= n 0) 1 (odd? (- n 1) nil nil nil nil)))
(define (odd? n a b c d) (if (= n 0) nil (even? (- n 1))))
(print (even? 1000000))
(define (sum n k) (if (= n 0) (k 0) (sum (- n 1) (lambda (rest) (k (+ n rest))))))
(print (sum 200 (lambda (total) total)))

; Integers have 63 bits
(define (factorial n) (if (< n 2) 1 (* n (factorial (- n 1)))))
(print (factorial 20))
(print (/ -7 2))
